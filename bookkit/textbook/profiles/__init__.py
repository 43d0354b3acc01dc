"""The code of chapter 14."""
