"""The dialog for dictionaries and the user's glossary."""
