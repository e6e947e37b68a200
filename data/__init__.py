"""Tournament files, fitted ratings and samples. Installed as ``scoreline.bundled``."""
