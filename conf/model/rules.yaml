_target_: stage_lab.predictors.rule_parser.RuleParser
pipeline: de_core_news_md
