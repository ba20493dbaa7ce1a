package picture

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// maxRoman is where Roman numerals, which grow by an M for each thousand, give way to digits.
const maxRoman = 1_000_000

var romanNumerals = [...]struct {
	worth int
	text  string
}{
	{1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"},
	{50, "L"}, {40, "XL"}, {10, "X"}, {9, "IX"}, {5, "V"}, {4, "IV"}, {1, "I"},
}

func toRoman(n int) string {
	var out strings.Builder
	for _, numeral := range romanNumerals {
		out.WriteString(strings.Repeat(numeral.text, n/numeral.worth))
		n %= numeral.worth
	}
	return out.String()
}

func fromRoman(text string) (float64, bool) {
	sum, largest := 0, 0
	for _, letter := range slices.Backward([]byte(text)) {
		at := strings.IndexByte("IVXLCDM", letter)
		if at < 0 {
			return 0, false
		}
		if worth := [...]int{1, 5, 10, 50, 100, 500, 1000}[at]; worth < largest {
			sum -= worth
		} else {
			sum, largest = sum+worth, worth
		}
	}
	return float64(sum), true
}

// toLetters counts as spreadsheet columns do.
func toLetters(n float64) string {
	var letters []byte
	for ; n > 0; n = math.Floor((n - 1) / 26) {
		letters = append(letters, 'A'+byte(math.Mod(n-1, 26)))
	}
	slices.Reverse(letters)
	return string(letters)
}

func fromLetters(text string) (n float64, ok bool) {
	for _, letter := range text {
		if letter < 'A' || letter > 'Z' {
			return 0, false
		}
		n = n*26 + float64(letter-'A'+1)
	}
	return n, true
}

var (
	units = [...]string{
		"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten",
		"Eleven", "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen", "Eighteen", "Nineteen",
	}
	tens   = [...]string{2: "Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety"}
	scales = [...]struct {
		worth float64
		name  string
	}{{1e12, "Trillion"}, {1e9, "Billion"}, {1e6, "Million"}, {1e3, "Thousand"}, {100, "Hundred"}}
)

func toWords(n float64, ordinal bool) string {
	text := cardinal(n)
	if !ordinal {
		return text
	}
	last := strings.LastIndexAny(text, " -") + 1
	return text[:last] + ordinalWord(text[last:])
}

func cardinal(n float64) string {
	for _, scale := range scales {
		if n < scale.worth {
			continue
		}
		count := math.Floor(n / scale.worth)
		text := cardinal(count) + " " + scale.name
		switch rest := n - float64(count*scale.worth); { // the conversion forbids a fused multiply
		case rest >= 100:
			return text + ", " + cardinal(rest)
		case rest > 0:
			return text + " and " + cardinal(rest)
		}
		return text
	}
	switch small := int(n); {
	case small < len(units):
		return units[small]
	case small%10 == 0:
		return tens[small/10]
	default:
		return tens[small/10] + "-" + units[small%10]
	}
}

func ordinalWord(word string) string {
	irregular := map[string]string{"One": "First", "Two": "Second", "Three": "Third", "Five": "Fifth", "Eight": "Eighth", "Nine": "Ninth", "Twelve": "Twelfth"}
	if ordinal, ok := irregular[word]; ok {
		return ordinal
	}
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		return stem + "ieth"
	}
	return word + "th"
}

// wordWorths has every cardinal and ordinal word, in lower case.
var wordWorths = sync.OnceValue(func() map[string]float64 {
	worths := map[string]float64{}
	add := func(word string, worth float64) {
		worths[strings.ToLower(word)], worths[strings.ToLower(ordinalWord(word))] = worth, worth
	}
	for i, word := range units {
		add(word, float64(i))
	}
	for i := 2; i < len(tens); i++ {
		add(tens[i], float64(10*i))
	}
	for _, scale := range scales {
		add(scale.name, scale.worth)
	}
	return worths
})

var wordsPattern = sync.OnceValue(func() string {
	return "(?:" + strings.Join(slices.Sorted(maps.Keys(wordWorths())), "|") + "|and|[-, ])+"
})

func fromWords(text string) (float64, bool) {
	var sum, part float64
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == ' ' || r == ',' || r == '-' })
	for _, word := range words {
		switch worth, known := wordWorths()[word]; {
		case word == "and":
		case !known:
			return 0, false
		case worth >= 100:
			part *= worth
		case part >= 1000:
			sum, part = sum+part, worth
		default:
			part += worth
		}
	}
	return sum + part, len(words) > 0
}
