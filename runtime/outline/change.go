package outline

import "stepback/history/lazy"

var (
	changeable    = lazy.Regexp(`\$\$|\bcontext\b|States\.(UUID|MathRandom)|\$(now|millis|random|uuid|shuffle)\b|\$states\b([^.]|$)`)
	stableContext = lazy.Regexp(`(\$\$|\$states\.context)\.(Map\.Item\.(Value|Index)|Execution\.Input)`)
)

// DrawsOnChange reports whether expressions draw on the clock, chance or the execution's names.
func DrawsOnChange(source string) bool {
	return changeable().MatchString(stableContext().ReplaceAllString(source, ""))
}
