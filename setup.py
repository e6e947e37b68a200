from setuptools import find_packages, setup

setup(
    # data/ goes into the wheel from where it stands.
    packages=[*find_packages("src"), "scoreline.bundled"],
    package_dir={"": "src", "scoreline.bundled": "data"},
)
