package value

import "github.com/zclconf/go-cty/cty"

// tooLarge is the hole of [TooLarge].
var tooLarge = HoleOf(TooLarge)

// TooLarge stands for a value that was not built, because it would be over [MaxSize]. Unlike
// other holes that come from a limit, it has not been reported yet: whoever uses it must do that.
var TooLarge = Gap(Limit, "the value")

// IsTooLarge reports whether v is [TooLarge] itself.
func IsTooLarge(v cty.Value) bool { return !v.IsKnown() && HoleOf(v) == tooLarge }
