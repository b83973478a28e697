// Package toolserver offers tools over the Model Context Protocol, to any agent
// or editor and to Conch's own agent engines alike.
package toolserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"conch.example/conch.git/pkg/engines"
)

// maxResult keeps a result under the size at which Claude Code, at 25,000
// tokens, and Codex cut one. A cut result would lose the end of its fence.
const maxResult = 32_000

// instructions are all that a model sees of the tools at first, where an agent loads them on demand.
const instructions = "Use these tools for PDF, Word, Excel and PowerPoint files, mail and archives, and for every count or sum over a table. " +
	"They only read, and secrets in their results are masked as [REDACTED…]."

// New returns a server of tools that only read. Run it on any transport.
func New(tools []engines.Tool, version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "conch", Title: "Conch", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	for _, tool := range tools {
		server.AddTool(&mcp.Tool{
			Name:        tool.Name,
			Description: tool.Description,
			InputSchema: tool.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false), DestructiveHint: new(false)},
		}, handler(tool))
	}
	return server
}

func handler(tool engines.Tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.Params.Arguments
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		answer := &mcp.CallToolResult{}
		result, err := tool.Run(ctx, arguments, maxResult)
		if err != nil {
			// As a result, and not as the protocol's own error, it reaches the model.
			answer.SetError(err)
			return answer, nil
		}
		answer.Content = append(answer.Content, &mcp.TextContent{Text: result.Text})
		for _, picture := range result.Pictures {
			answer.Content = append(answer.Content, &mcp.ImageContent{MIMEType: picture.Type, Data: picture.Data})
		}
		return answer, nil
	}
}
