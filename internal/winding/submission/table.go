package submission

import (
	"fmt"

	"assay/internal/format/table"
	"assay/internal/winding/bulk"
	"assay/internal/winding/columns"
	"assay/internal/winding/spatial"
)

var nodeColumns = []columns.Column{
	{Names: []string{"x"}},
	{Names: []string{"y"}},
	{Names: []string{"z"}},
	{Names: []string{keyWinding, "wind_a"}},
	{Names: []string{keyConf, "confidence"}, Optional: true},
}

// parseTable reads a node or a reply from each row. It returns nil for replies.
func (f *File) parseTable(data []byte) (*arrays, error) {
	read, err := columns.Parse(f.Path, data, nodeColumns)
	if err != nil {
		if sheets, unread := table.Parse(f.Path, data, table.Options{}); unread == nil {
			if replies, absent := table.Find(sheets, keyPrediction); absent == nil {
				return nil, f.parseReplyTable(replies)
			}
		}
		return nil, err
	}
	a := &arrays{points: bulk.Make[spatial.Point](len(read.Lines)), winding: read.Values[3], conf: read.Values[4]}
	for i := range a.points {
		a.points[i] = spatial.Point{read.Values[0][i], read.Values[1][i], read.Values[2][i]}
	}
	a.place = func(node int) string { return fmt.Sprintf("line %d", read.Lines[node]) }
	return a, nil
}
