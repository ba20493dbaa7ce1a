package server

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"stepback/cmd/internal/api"
)

// Paging is the members of a request that ask for one page of a list.
type Paging struct {
	MaxResults int     `json:"maxResults"`
	NextToken  *string `json:"nextToken"`
}

const (
	tokenPrefix  = "from:"
	maxPageToken = 1024
)

// read gives the size of the page, and the key that it starts at: "" for the first page.
func (p Paging) read(longestToken int) (size int, from string, err error) {
	const usual, most = 100, 1000
	size, err = cmp.Or(p.MaxResults, usual), checkRange("maxResults", &p.MaxResults, 0, most)
	if p.NextToken == nil || err != nil {
		return size, "", err
	}
	if err := api.CheckLength("nextToken", p.NextToken, 1, longestToken); err != nil {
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
func (p Paging) readIndex(longestToken int) (size, from int, err error) {
	size, key, err := p.read(longestToken)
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

// page sorts items by their keys, and describes those on one page. The token holds a key, so a list may change between pages.
func page[T, Out any](p Paging, longestToken int, items []T, key func(T) string, describe func(T) Out) (shown []Out, next string, err error) {
	size, from, err := p.read(longestToken)
	if err != nil {
		return nil, "", err
	}
	byKey := make(map[string]T, len(items))
	keys := make([]string, 0, len(items))
	for _, item := range items {
		if k := key(item); k >= from {
			byKey[k], keys = item, append(keys, k)
		}
	}
	if slices.Sort(keys); len(keys) > size {
		keys, next = keys[:size], pageToken(keys[size])
	}
	for _, k := range keys {
		shown = append(shown, describe(byKey[k]))
	}
	return shown, next, nil
}

// descending is a key that puts the highest number first.
func descending(n int64) string { return strconv.FormatInt(math.MaxInt64-n, 10) }
