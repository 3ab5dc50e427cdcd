"""The release's number. No stage imports it, so that a release repeats only the stages whose code it changes."""

VERSION = "0.3.0"
