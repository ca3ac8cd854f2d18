"""Types of tree-sitter's nodes by the part that they play. The grammars share most of their names.

A type that plays the part in one language only is written `language:type`.
"""


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Their children are statements, if they are in one of `STATEMENT_FIELDS`.
BODIES = _types("""
    module program source_file translation_unit compilation_unit chunk ERROR preproc_if preproc_ifdef preproc_else
    block statement_block statement_list compound_statement constructor_body lambda_literal
    class_body interface_body object_type interface_type declaration_list field_declaration_list
    enum_body_declarations import_spec_list var_spec_list go:const_declaration
    switch_body switch_block switch_block_statement_group switch_case switch_default switch_section case_statement
    match_block when_expression expression_switch_statement type_switch_statement expression_case type_case default_case
    body_statement block_body then else do begin do_group bash:if_statement bash:elif_clause bash:else_clause case_item
""")
STATEMENT_FIELDS = (None, "body", "member", "local_declaration")
# Their children can go if they take a comma with them.
LISTS = _types("""
    dictionary list set tuple object array hash table_constructor literal_value initializer_list initializer_expression
    array_initializer array_expression php:array_creation_expression field_initializer_list
    enum_body enumerator_list enum_variant_list enum_member_declaration_list
""")
# These stay with what is around them.
FIXED = _types("""
    block statement_block compound_statement statement_list body_statement block_body
    elif_clause else_clause else rescue ensure switch_label case_item
    package_clause php_tag preproc_region preproc_endregion
""")
COMMENTS = _types("comment line_comment block_comment")
DECORATORS = _types("decorator attribute_item")
FUNCTIONS = _types("""
    function_definition function_declaration function_item function_expression generator_function_declaration
    arrow_function func_literal local_function_statement method method_definition method_declaration singleton_method
    constructor_declaration secondary_constructor
""")
CLASSES = _types("""
    class class_definition class_declaration abstract_class_declaration class_specifier object_declaration
    record_declaration interface_declaration trait_declaration trait_item impl_item type_spec type_alias_declaration
    struct_item struct_specifier struct_declaration enum_item enum_specifier enum_declaration
""")
# A statement that does nothing, in the languages where a block cannot be empty.
FILLERS = {"python": "...", "bash": ":"}
