"""Test sets, systems' outputs, and judges' sheets."""
