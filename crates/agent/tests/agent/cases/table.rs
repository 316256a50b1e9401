//! The cases, and how each differs from a plain one.

use super::{Case, PLAIN, check};

macro_rules! cases {
    ($($name:ident: $case:expr,)*) => {
        pub const CASES: &[Case] = &[$(Case { name: stringify!($name), ..$case }),*];

        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*
    };
}

cases! {
    accessible_members: PLAIN.options(&["caller-filter-file=config/callers.json"]),
    arrays: PLAIN,
    atomic_field_updaters: PLAIN,
    bulk_queries: PLAIN
        .detached(&[("unused", "cases/Main$Gone"), ("unused", "cases/Main$OuterOfGone$Gone")]),
    bundles: PLAIN,
    class_structure: PLAIN,
    constructors: PLAIN,
    custom_loaders: PLAIN.detached(&[("plugins", "cases/plugin/")]),
    early_jni_on_load: PLAIN,
    empty_program: PLAIN,
    enums_and_annotations: PLAIN,
    ffm_group_layouts: PLAIN.since(22),
    ffm_linker_options: PLAIN.since(22),
    ffm_rejected: PLAIN.since(22),
    ffm_upcalls: PLAIN.since(22),
    ffm_value_layouts: PLAIN.since(22),
    field_access: PLAIN,
    field_handles: PLAIN,
    filtered_caller_first: PLAIN.options(&["caller-filter-file=config/callers.json"]),
    for_name: PLAIN,
    for_name_odd_names: PLAIN,
    handle_proxies_and_bootstraps: PLAIN,
    hidden_classes: PLAIN,
    hot_call_sites: PLAIN.flags(&["-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=500"]),
    indirect_reflection: PLAIN,
    inherited_member_handles: PLAIN,
    initialiser_during_deserialization: PLAIN,
    java_beans: PLAIN,
    jni_attached_threads: PLAIN,
    jni_lookups: PLAIN,
    jni_objects: PLAIN,
    jni_on_load: PLAIN,
    jni_pending_exception: PLAIN,
    jni_reflected: PLAIN
        .detached(&[("unused", "cases/Main$Gone")])
        .options(&["caller-filter-file=config/callers.json"]),
    lambdas: PLAIN,
    load_class: PLAIN,
    load_class_inside_loader: PLAIN,
    logging_handler: PLAIN,
    member_lookups: PLAIN,
    method_handles: PLAIN,
    method_invoke: PLAIN,
    module_minimal: PLAIN,
    null_arguments: PLAIN,
    option_access_filter: PLAIN.options(&["access-filter-file=config/access.json"]),
    option_caller_filter: PLAIN
        .options(&[
            "caller-filter-file=config/first.json",
            "caller-filter-file=config/second.json",
        ]),
    option_class_define: PLAIN.options(&["experimental-class-define-support"]),
    option_conditional: PLAIN
        .options(&[
            "experimental-conditional-config-filter-file=config/user-code.json",
            "conditional-config-class-filter-file=config/classes.json",
        ]),
    option_conditional_partial: PLAIN.options(&["experimental-conditional-config-part"]),
    option_config_to_omit: PLAIN
        .options(&["config-to-omit=config/known", "experimental-omit-config-from-classpath"]),
    option_merge_dir: PLAIN,
    option_no_builtin_caller_filter: PLAIN.options(&["no-builtin-caller-filter"]),
    option_no_builtin_heuristic_filter: PLAIN.options(&["no-builtin-heuristic-filter"]),
    option_no_reflection_tracking: PLAIN
        .options(&["track-reflection-metadata=false", "experimental-class-loader-support=false"]),
    option_origins: PLAIN.options(&["experimental-configuration-with-origins"]),
    proxies: PLAIN,
    reflection_inside_reflection: PLAIN.detached(&[("plugins", "cases/plugin/")]),
    reflection_through_handles: PLAIN,
    reflection_through_invoke: PLAIN,
    resources_directory: PLAIN,
    resources_jar: PLAIN
        .packaging("app.jar")
        .class_path(&["/app.jar", "library.jar"])
        .detached(&[("library.jar", "cases/library/"), ("plugin.jar", "cases/plugin/")]),
    resources_modules: PLAIN,
    resources_special_names: PLAIN,
    serialization_constructor: PLAIN,
    serialization_constructors: PLAIN,
    serialization_failures: PLAIN,
    serialization_hierarchies: PLAIN,
    serialization_lambdas_and_proxies: PLAIN,
    serialization_special_forms: PLAIN,
    service_loader: PLAIN.packaging("app.jar"),
    service_loader_modules: PLAIN.packaging("app.jar"),
    shutdown_hooks: PLAIN.exit_code(3),
    side_effects_happen_once: PLAIN,
    stack_traces: PLAIN,
    star_in_resource_name: PLAIN,
    static_field_offset: PLAIN,
    supplementary_names: PLAIN.packaging("app.jar"),
    unicode_names: PLAIN.packaging("app.jar"),
    unicode_supplementary_names: PLAIN.packaging("app.jar"),
    unnamed_module_resource: PLAIN,
    unreflect_special: PLAIN,
    unsafe_and_updaters: PLAIN,
    unsafe_internal: PLAIN
        .flags(&["--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"])
        .options(&["experimental-unsafe-allocation-support"]),
    virtual_threads: PLAIN.since(21),
    zip_entries: PLAIN.packaging("app.jar").detached(&[("other.jar", "cases/other/")]),
}
