package client

import (
	"fmt"
	"net/url"
	"reflect"
	"strings"
)

// encodeQuery writes the fields of a request that have a query tag and a value. The Hub reads the same tags.
func encodeQuery(request any) string {
	if request == nil {
		return ""
	}
	values, fields := url.Values{}, reflect.ValueOf(request)
	for _, field := range reflect.VisibleFields(fields.Type()) {
		name, value := field.Tag.Get("query"), fields.FieldByIndex(field.Index)
		_, hasDefault := field.Tag.Lookup("default") // Left out, its zero would be read as that default.
		if name != "" && (hasDefault || !value.IsZero()) {
			values.Set(name, queryText(value.Interface()))
		}
	}
	return values.Encode()
}

func queryText(value any) string {
	if list, isList := value.([]string); isList {
		return strings.Join(list, ",")
	}
	return fmt.Sprint(value)
}
