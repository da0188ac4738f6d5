"""What an estimator gives on noise of known memory."""
