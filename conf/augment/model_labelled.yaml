_target_: stage_lab.augment.ModelLabelled
# From stage_lab/augment/labels/. The sentences of klexikon are fetched on first use.
files: [encyclopedia, everyday, many_statements, klexikon]
