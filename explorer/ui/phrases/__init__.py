"""The Phrases view."""
