"""What bookmakers' odds on a title say, and ratings that agree with them."""
