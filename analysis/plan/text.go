package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/value"
)

// String returns the plan in HCL's syntax. It leaves out what is null or empty.
func (p *Plan) String() string {
	var out strings.Builder
	if assumed := p.assumptions(); len(assumed) > 0 {
		fmt.Fprintf(&out, "# Some values assume:\n#   %s\n\n", strings.Join(assumed, "\n#   "))
	}
	if (len(p.only) > 0 || p.isOfUnit) && len(p.Inputs) > 0 {
		writeBlock(&out, "inputs", p.Inputs)
	}
	for _, address := range slices.Sorted(maps.Keys(p.Resources)) {
		facts := maps.Clone(p.Resources[address])
		maps.DeleteFunc(facts, func(_ string, f Fact) bool {
			return f.value.IsNull() || value.IsContainer(f.value) && !f.Sensitive && value.Bare(f.value).LengthInt() == 0
		})
		writeBlock(&out, address, facts)
	}
	if len(p.Outputs) > 0 {
		writeBlock(&out, "outputs", p.Outputs)
	}
	for _, address := range p.Unexpanded {
		fmt.Fprintf(&out, "# The instances of %s can't be seen here: they depend on %s.\n", value.Printable(address), value.Printable(p.UnexpandedReasons[address]))
	}
	if p.lacksModule {
		out.WriteString("# The unit's module is not here. If its source is remote, " + advice.Fetch + ".\n")
	}
	return out.String()
}

func writeBlock(out *strings.Builder, title string, facts map[string]Fact) {
	names := slices.Sorted(maps.Keys(facts))
	width := 0
	for _, name := range names {
		width = max(width, len(name))
	}
	fmt.Fprintf(out, "%s {\n", value.Printable(title))
	for _, name := range names {
		f := facts[name]
		text := value.Format(f.value, value.Full)
		switch {
		case f.value.IsKnown() || f.Sensitive:
		case f.Preview != "":
			text = "(" + f.State.Phrase() + ") " + text
		case f.State == value.Depends:
			text = "(depends on " + value.Printable(f.Reason) + ")"
		case strings.HasSuffix(title+"."+name, value.HoleOf(f.value).Name()):
			text = "(" + f.State.Phrase() + ")"
		}
		fmt.Fprintf(out, "  %-*s = %s\n", width, value.Printable(name), strings.ReplaceAll(text, "\n", "\n  "))
	}
	out.WriteString("}\n\n")
}

// assumptions returns all that the facts assume, in order.
func (p *Plan) assumptions() []string {
	clauses := map[string]bool{}
	for _, facts := range append(slices.Collect(maps.Values(p.Resources)), p.Outputs, p.Inputs) {
		for _, f := range facts {
			for _, clause := range f.Assumes {
				clauses[value.Printable(clause)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(clauses))
}
