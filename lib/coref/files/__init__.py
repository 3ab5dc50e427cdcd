"""Documents, their chains and their n-best lists, as files hold them."""
