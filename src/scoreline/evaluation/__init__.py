"""How good forecasts are: backtests, cross-validation, and the scores of whole tournaments."""
