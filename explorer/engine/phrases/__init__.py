"""Pairs of phrases that translate each other, and their scores."""
