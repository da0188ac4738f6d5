"""What follows from a fit: projections, attribution, forecasts and hindcasts."""
