"""The results page: published beside measured."""
