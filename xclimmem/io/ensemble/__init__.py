"""From a collection of model runs to one lazy cube."""
