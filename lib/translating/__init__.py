"""Translating lines with a served model, so that nothing is lost and a glossary holds."""
