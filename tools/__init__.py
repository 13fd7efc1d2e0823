"""Scripts for working on the project. They are not part of the package."""
