"""Rating models, and the forecasts of single matches that follow from them."""
