"""A glossary at work on sentences: finding its entries, and fitting their translations in."""
