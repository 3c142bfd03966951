"""The workspace: connections, migrations, the review record and the inbox."""
