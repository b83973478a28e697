package main

import (
	"context"

	"github.com/spf13/cobra"

	"conch.example/conch.git/internal/ocr"
)

func bindOCRLanguage(cmd *cobra.Command, language *string) {
	cmd.Flags().StringVar(language, "ocr-language", "", "the `language` of scans and pictures that tesseract reads, such as deu or deu+eng (default: eng)")
	settable(cmd, "ocr-language")
}

func checkOCRLanguage(ctx context.Context, language string) error {
	if language == "" {
		return nil
	}
	if err := ocr.CheckLanguages(ctx, language); err != nil {
		return usageError("install tesseract and its data for that language, such as Debian's tesseract-ocr-deu", "--ocr-language: %v", err)
	}
	return nil
}
