./codes
