./build/old_style
