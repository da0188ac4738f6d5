"""Units: what they mean, their conversion, and pint's quantities."""
