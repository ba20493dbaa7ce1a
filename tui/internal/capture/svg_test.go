package capture

import (
	"encoding/xml"
	"slices"
	"testing"

	"stepback/tui/internal/theme"
)

func TestSVGPutsTextInItsCells(t *testing.T) {
	type text struct {
		X    float64 `xml:"x,attr"`
		Fill string  `xml:"fill,attr"`
		Text string  `xml:",chardata"`
	}
	var picture struct {
		Texts []text `xml:"text"`
	}
	svg := SVG([]string{"注文 " + theme.Bad.Paint("<script>&") + " ok", theme.Selected.Paint("on") + "── x\uffff"}, 20)
	if err := xml.Unmarshal([]byte(svg), &picture); err != nil {
		t.Fatalf("%v\n%s", err, svg)
	}
	at := func(column float64) float64 { return margin + column*cellWidth }
	want := []text{{at(1), "", "注"}, {at(3), "", "文"}, {at(5), palette[1], "<script>&"}, {at(15), "", "ok"}, {at(0), paper, "on"}, {at(2), "", "──"}, {at(5), "", "x\ufffd"}}
	if !slices.Equal(picture.Texts, want) {
		t.Errorf("got %v\nwant %v", picture.Texts, want)
	}
}
