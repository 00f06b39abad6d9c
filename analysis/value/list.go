package value

import (
	"strconv"
	"strings"
)

// List joins some names as a sentence does: "a, b and c". Past most of them, it counts the rest.
func List(names []string, most int) string {
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return Series(names, "and")
}

// Series joins all of some names, with a conjunction before the last: "a, b or c".
func Series(names []string, conjunction string) string {
	last := len(names) - 1
	if last <= 0 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}
