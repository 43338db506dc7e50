"""Minimum error rate training: metrics, envelopes, the error surface, line searches and the loop."""
