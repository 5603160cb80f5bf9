"""Who may do what: keys, roles and scopes, for every interface that takes a key."""
