package syntax

import "testing"

func TestOnlyBlocksRepeatInJSON(t *testing.T) {
	for body, refused := range map[string]bool{
		`"ami": "a", "ami": "b"`:       true,
		`"disk": {}, "disk": [{}, {}]`: false,
	} {
		tree := parseJSON(`{"resource": {"t": {"n": {`+body+`}}}}`, "", Config)
		if (tree.Problem != nil) != refused {
			t.Errorf("%s gives the problem %v", body, tree.Problem)
		}
	}
}
