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
		writeBlock(&out, address, withoutEmpty(p.Resources[address]))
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

func withoutEmpty(facts map[string]Fact) map[string]Fact {
	facts = maps.Clone(facts)
	maps.DeleteFunc(facts, func(_ string, f Fact) bool { return isEmpty(f.value) })
	return facts
}

func writeBlock(out *strings.Builder, title string, facts map[string]Fact) {
	width := widthOf(facts)
	fmt.Fprintf(out, "%s {\n", value.Printable(title))
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		fmt.Fprintf(out, "  %-*s = %s\n", width, value.Printable(name), facts[name].text(title+"."+name))
	}
	out.WriteString("}\n\n")
}

// widthOf returns the length of the longest name.
func widthOf(facts map[string]Fact) int {
	width := 0
	for name := range facts {
		width = max(width, len(name))
	}
	return width
}

// text returns the fact as it stands in a block. address is that of the attribute which has it.
func (f Fact) text(address string) string {
	text := value.Format(f.value, value.Full)
	switch {
	case f.value.IsKnown() || f.Sensitive:
	case f.Preview != "":
		text = "(" + f.State.Phrase() + ") " + text
	case f.State == value.Depends:
		text = "(depends on " + value.Printable(f.Reason) + ")"
	case strings.HasSuffix(address, value.HoleOf(f.value).Name()):
		text = "(" + f.State.Phrase() + ")"
	}
	return strings.ReplaceAll(text, "\n", "\n  ")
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
