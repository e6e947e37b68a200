from scoreline.cli import start

start()
