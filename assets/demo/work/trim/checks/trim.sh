test "$(echo "(pepper)" | sh slug.sh)" = pepper
