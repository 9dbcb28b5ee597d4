"""What can be found out about data and models, as tables."""
