"""What every way of fitting shares: the record, its level, its smoothing, and pooling."""
