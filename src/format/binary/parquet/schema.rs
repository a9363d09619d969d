//! A file's schema as a tree of JSON values, and the schema for rows of JSON.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{Type as Field, TypePtr};

use crate::format::json_text::push_json;
use crate::format::json_types::Type;

/// The columns of an input.
pub struct Schema {
    pub(super) fields: Vec<TypePtr>,
    /// What Arrow and `datasets` have noted about those fields.
    pub(super) metadata: Option<Vec<KeyValue>>,
}

/// Writers differ in what they call the parts of a list, so only the leaves' types are shown.
impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut open: Vec<&TypePtr> = self.fields.iter().collect();
        while let Some(field) = open.pop() {
            let info = field.get_basic_info();
            if field.is_group() {
                open.extend(field.get_fields());
            } else {
                write!(f, "{} {:?} ", field.get_physical_type(), info.logical_type_ref())?;
            }
        }
        Ok(())
    }
}

impl Schema {
    /// This schema with only the columns that are `wanted`. The notes on its fields go if a field does.
    pub fn with_only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let fields: Vec<_> =
            self.fields.iter().filter(|it| is_wanted(it.name())).cloned().collect();
        Self { metadata: self.metadata.clone().filter(|_| fields == self.fields), fields }
    }

    pub fn is_flat(&self) -> bool {
        self.fields.iter().all(|field| field.is_primitive())
    }
}

/// A value in a row.
pub(super) struct Node {
    pub kind: Kind,
    /// The definition level from which it is not null.
    pub defined: i16,
    pub is_optional: bool,
    pub leaves: Range<usize>,
}

pub(super) enum Kind {
    Leaf,
    Object(Vec<Member>),
    /// `level` is the repetition level of each item but the first. A map is a list of its entries.
    List {
        item: Box<Node>,
        level: i16,
    },
}

pub(super) struct Member {
    pub name: String,
    /// The same in JSON, with its colon.
    pub key: Vec<u8>,
    pub value: Node,
}

/// Where a node stands: the levels of its parent, and its first leaf.
#[derive(Clone, Copy, Default)]
struct Place {
    defined: i16,
    level: i16,
    leaf: usize,
}

impl Node {
    pub fn of_row(fields: &[TypePtr]) -> Self {
        Self::object(fields, Place::default())
    }

    fn object(fields: &[TypePtr], place: Place) -> Self {
        let (mut members, mut leaf) = (Vec::new(), place.leaf);
        for field in fields {
            let (value, mut key) = (Self::field(field, Place { leaf, ..place }), Vec::new());
            push_json(&mut key, &field.name());
            key.extend(b": ");
            leaf = value.leaves.end;
            members.push(Member { name: field.name().into(), key, value });
        }
        Self::new(Kind::Object(members), place, leaf)
    }

    fn new(kind: Kind, place: Place, leaves_end: usize) -> Self {
        Self { kind, defined: place.defined, is_optional: false, leaves: place.leaf..leaves_end }
    }

    fn field(field: &Field, place: Place) -> Self {
        match field.get_basic_info().repetition() {
            Repetition::REQUIRED => Self::value(field, place),
            Repetition::OPTIONAL => {
                let value = Self::value(field, Place { defined: place.defined + 1, ..place });
                Self { is_optional: true, ..value }
            }
            Repetition::REPEATED => Self::list(place, |place| Self::value(field, place)),
        }
    }

    fn list(place: Place, item: impl FnOnce(Place) -> Self) -> Self {
        let level = place.level + 1;
        let item = Box::new(item(Place { defined: place.defined + 1, level, ..place }));
        let leaves_end = item.leaves.end;
        Self::new(Kind::List { item, level }, place, leaves_end)
    }

    /// `field` without regard to its own repetition.
    fn value(field: &Field, place: Place) -> Self {
        if field.is_primitive() {
            return Self::new(Kind::Leaf, place, place.leaf + 1);
        }
        let info = field.get_basic_info();
        let is_list = matches!(info.logical_type_ref(), Some(LogicalType::List | LogicalType::Map))
            || matches!(info.converted_type(), ConvertedType::LIST | ConvertedType::MAP);
        let is_repeated = |it: &Field| it.get_basic_info().repetition() == Repetition::REPEATED;
        match field.get_fields() {
            [items] if is_list && is_repeated(items) => Self::list(place, |place| {
                // The format's rules for old files: under these names, the group itself is the item.
                let is_wrapper = items.is_group()
                    && items.name() != "array"
                    && !items.name().ends_with("_tuple");
                match is_wrapper.then(|| items.get_fields()) {
                    Some([item]) => Self::field(item, place),
                    _ => Self::value(items, place),
                }
            }),
            fields => Self::object(fields, place),
        }
    }
}

/// The field for values of `kind`. Any of them may be null.
pub(super) fn field_for(name: &str, kind: &Type) -> Result<TypePtr> {
    let leaf = |physical, logical| {
        let leaf = Field::primitive_type_builder(name, physical).with_logical_type(logical);
        leaf.with_repetition(Repetition::OPTIONAL).build()
    };
    let group = Field::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
    let field = match kind {
        Type::Boolean => leaf(Physical::BOOLEAN, None),
        Type::Integer | Type::LongInteger => leaf(Physical::INT64, None),
        Type::Float => leaf(Physical::DOUBLE, None),
        Type::List(item) => {
            let items = Field::group_type_builder("list").with_repetition(Repetition::REPEATED);
            let items = items.with_fields(vec![field_for("element", item)?]).build()?;
            group.with_logical_type(Some(LogicalType::List)).with_fields(vec![items.into()]).build()
        }
        Type::Object(members) if !members.is_empty() => {
            let fields = members.iter().map(|(name, kind)| field_for(name, kind));
            group.with_fields(fields.collect::<Result<_>>()?).build()
        }
        _ => leaf(Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    field.map(Arc::new)
}
