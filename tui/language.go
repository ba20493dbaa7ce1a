package tui

import (
	"fmt"
	"strings"

	"stepback/tui/internal/tutor"
)

// Language is that of a lesson and its panel. The rest of the debugger is in English.
type Language string

// The languages.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

// ParseLanguage reads a language's code, alone or as the start of a locale such as ja_JP.UTF-8. With an error, it gives English.
func ParseLanguage(locale string) (Language, error) {
	code := strings.ToLower(locale)
	if end := strings.IndexAny(code, "_-.@"); end >= 0 {
		code = code[:end]
	}
	if language := Language(code); language == English || language == Japanese {
		return language, nil
	}
	return English, fmt.Errorf("the languages are %s and %s", English, Japanese)
}

// Words are what lessons say of their own, in the language.
func (l Language) Words() *tutor.Words {
	if l == Japanese {
		return &tutor.Japanese
	}
	return &tutor.English
}
