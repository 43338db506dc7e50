"""The frame around the views."""
