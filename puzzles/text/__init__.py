"""Files as text and as TOML: decoding, reading with strict keys, and saving."""
