s/&/ and /g
