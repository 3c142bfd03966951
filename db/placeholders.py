"""What Booking.com and its scrapers put in place of a comment that is missing or hidden."""

PLACEHOLDER = (
    r"(?i)^\s*(?:No (?:Negative|Positive)\s*$|There are no comments available"
    "|This guest didn.t leave a comment|This review has been hidden"
    "|Ce client n.a pas laissé de commentaire|Ce commentaire n.apparaît pas"
    "|L.ospite non ha lasciato|Dieser Gast hat keinen Kommentar|Esta entrada no tiene comentarios)"
)
"""Python, Arrow and DuckDB all read this pattern alike."""
