package server

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"stepback/cmd/internal/api"
	"stepback/history/lists"
)

// Paging is the members of a request that ask for one page of a list.
type Paging struct {
	MaxResults int     `json:"maxResults"`
	NextToken  *string `json:"nextToken"`

	longestToken int // if not maxPageToken
}

const (
	tokenPrefix  = "from:"
	maxPageToken = 1024
)

// read gives the size of the page, and the key that it starts at: "" for the first page.
func (p Paging) read() (size int, from string, err error) {
	const usual, most = 100, 1000
	size, err = cmp.Or(p.MaxResults, usual), checkRange("maxResults", &p.MaxResults, 0, most)
	if p.NextToken == nil || err != nil {
		return size, "", err
	}
	if err := api.CheckLength("nextToken", p.NextToken, 1, cmp.Or(p.longestToken, maxPageToken)); err != nil {
		return 0, "", err
	}
	text, err := base64.RawURLEncoding.DecodeString(*p.NextToken)
	from, ours := strings.CutPrefix(string(text), tokenPrefix)
	if err != nil || !ours {
		return 0, "", errPageToken
	}
	return size, from, nil
}

var errPageToken = refuse("InvalidToken", "Invalid Token: 'Invalid token'")

// readIndex is read for a list whose keys are positions. from is -1 for the first page.
func (p Paging) readIndex() (size, from int, err error) {
	size, key, err := p.read()
	if err != nil || key == "" {
		return size, -1, err
	}
	if from, err = strconv.Atoi(key); err != nil || from < 0 {
		return 0, 0, errPageToken
	}
	return size, from, nil
}

func pageToken[K string | int](key K) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Append([]byte(tokenPrefix), key))
}

// listing is one page of a list.
type listing[T any] struct {
	// Items has one member, whose name depends on the operation.
	Items map[string][]T `json:",embed"` //nolint:staticcheck // it does not know this option of json/v2
	Next  string         `json:"nextToken,omitzero"`
}

// page sorts items by their keys, and describes those on one page. The token holds a key, so a list may change between pages.
func page[T, Out any](member string, p Paging, items iter.Seq[T], key func(T) string, describe func(T) Out) (out listing[Out], err error) {
	size, from, err := p.read()
	if err != nil {
		return out, err
	}
	byKey := map[string]T{}
	for item := range items {
		if k := key(item); k >= from {
			byKey[k] = item
		}
	}
	keys := slices.Sorted(maps.Keys(byKey))
	if len(keys) > size {
		keys, out.Next = keys[:size], pageToken(keys[size])
	}
	out.Items = map[string][]Out{member: lists.Map(keys, func(k string) Out { return describe(byKey[k]) })}
	return out, nil
}

// descending is a key that puts the highest number first.
func descending(n int64) string { return strconv.FormatInt(math.MaxInt64-n, 10) }
